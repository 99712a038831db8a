from tests.crawl.conftest import site as site
