crewd_module(knowledge USES crew)
