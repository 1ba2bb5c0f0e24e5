crewd_module(terminal USES config)
