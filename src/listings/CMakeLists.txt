crewd_module(listings USES board decisions knowledge)
