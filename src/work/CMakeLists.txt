crewd_module(work USES queue)
