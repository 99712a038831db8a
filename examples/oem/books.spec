# For books.toscrape.com, a sandbox made for practising extraction.
Page type: list
[
  Select: article.product_pod h3 a
  Add label: Book
  Number of values: all
  Page type: book
]
# A link with no label continues this page, so that the books of all list pages are the root's children.
[
  Extract: <li class="next"><a href="*"
  Page type: list
]
[
  Select: .side_categories a
  Number of values: all
  Page type: list
]

Page type: book
[
  Select: ul.breadcrumb li:nth-child(3)
  Add label: Category
]
[
  Select: #product_gallery img
  Add label: Cover
  Type: image
]
[
  Extract: <h1>*</h1>
  Add label: Title
]
[
  Extract: <p class="price_color">
  Add label: Price
  Type: real
]
[
  Extract: class="star-rating *"
  Add label: Rating
]
[
  Extract: <h2>Product Description</h2>*<p>(*)</p>
  Add label: Description
]
[
  Extract: <table class="table table-striped">*</table>
  Add label: Details
  [
    Extract: <th>UPC</th>
    Add label: UPC
  ]
  [
    Extract: In stock (* available)
    Add label: Stock
    Type: integer
  ]
  [
    Extract: <th>Number of reviews</th>
    Add label: Reviews
    Type: integer
  ]
]
