"""Everything that menus, toolbar and shortcuts can do, with a module for each menu."""
