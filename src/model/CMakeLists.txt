crewd_module(model USES config net store)
crewd_embed(model embedded_scripts config/rehearsal.json)
crewd_for_speed(tokens.cpp)
