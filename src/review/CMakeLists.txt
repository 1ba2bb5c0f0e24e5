crewd_module(review USES crew)
