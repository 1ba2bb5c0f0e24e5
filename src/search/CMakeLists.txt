crewd_module(search USES store)
