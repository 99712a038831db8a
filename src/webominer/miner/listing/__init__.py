"""List pages: from content objects to groups of blocks, and from blocks to products."""
