crewd_module(rpc USES base)
