crewd_module(listings USES board terminal)
