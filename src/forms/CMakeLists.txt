crewd_module(forms USES chat)
crewd_link(forms re2/re2.h re2)
