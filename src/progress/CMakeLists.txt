crewd_module(progress USES crew)
