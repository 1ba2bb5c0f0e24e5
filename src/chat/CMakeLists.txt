crewd_module(chat USES base net phrases store)
