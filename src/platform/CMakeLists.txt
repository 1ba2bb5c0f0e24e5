crewd_module(platform USES chat config net terminal)
crewd_link(platform cmark-gfm-core-extensions.h cmark-gfm-extensions cmark-gfm)
crewd_for_speed(markdown/markdown_limits.cpp markdown/placeholders.cpp markdown/render.cpp)
