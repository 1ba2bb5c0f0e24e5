crewd_module(workbench USES permissions)
crewd_link(workbench zlib.h z)
