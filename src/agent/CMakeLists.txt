crewd_module(agent USES work intake model)
crewd_for_speed(transcript.cpp)
