"""Every command as a record, a module for each menu; and the menus, toolbar and list of them."""
