crewd_module(agent USES work intake model)
