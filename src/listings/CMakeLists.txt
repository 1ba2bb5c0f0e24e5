crewd_module(listings USES board slack)
