crewd_module(board USES crew schedules)
crewd_link(board re2/re2.h re2)
crewd_embed(board prompt_files config/board/*.md)
