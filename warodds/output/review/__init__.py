"""What a reviewer is given: a worksheet of open items, as a file or as a page."""
