crewd_module(phrases USES base)
