"""From files, folders and archives to snapshots."""
