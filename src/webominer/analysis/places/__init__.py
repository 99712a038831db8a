"""Where shops are. Place names resolve offline."""
