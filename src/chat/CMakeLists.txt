crewd_module(chat USES base phrases store)
