"""Starting the application, and keeping it alive through faults."""
