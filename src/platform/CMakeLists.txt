crewd_module(platform USES chat config net terminal)
