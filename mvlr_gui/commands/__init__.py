"""What the menus do. Each module adds its actions to the window with `install`."""
