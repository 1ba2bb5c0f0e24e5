crewd_module(forms USES chat)
