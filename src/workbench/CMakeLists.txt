crewd_module(workbench USES permissions)
