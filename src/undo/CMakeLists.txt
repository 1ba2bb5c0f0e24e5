crewd_module(undo USES permissions)
