// The frame, signing in, numbers and times, and the parts that every page has.
export const common = {
  // The frame
  Today: "今天",
  Search: "搜索",
  Chat: "聊天",
  Tasks: "任务",
  Knowledge: "知识",
  Agents: "Agent",
  Activity: "动态",
  Pages: "页面",
  Live: "实时",
  "Reconnecting…": "重新连接中…",
  "Switch between light and dark": "切换浅色和深色",
  "Light or dark": "浅色或深色",
  "This page cannot be shown: {0}": "无法显示此页面：{0}",
  "The gateway does not answer. `crewd status` tells whether it is running.":
    "网关没有响应。可用 `crewd status` 查看它是否在运行。",
  "The gateway answered with status {0}.": "网关返回了状态码 {0}。",

  // Signing in
  "Sign in": "登录",
  "Sign out": "退出登录",
  "Sign in to crewd": "登录 crewd",
  "You are still signed in. {0}": "你仍处于登录状态。{0}",
  "Run this where the gateway runs, and open the link that it prints.":
    "在运行网关的机器上执行此命令，然后打开它给出的链接。",
  "Or use the gateway token": "或使用网关令牌",

  // Numbers and times
  "{0} + unknown": "{0} + 未知",
  "price unknown": "价格未知",
  "{0} s": "{0} 秒",
  "{0} min": "{0} 分钟",
  "{0} h": "{0} 小时",
  "{0} d": "{0} 天",
  "just now": "刚刚",
  "{0} ago": "{0}前",
  "in {0}": "{0}后",
  "{0} of {1}": "{0} / {1}",
  "{0} tokens": "{0} token",

  // Parts
  You: "你",
  you: "你",
  Agent: "Agent",
  "Every agent": "所有 Agent",
  Crew: "团队",
  Board: "看板",
  None: "无",
  Confirm: "确认",
  "Keep it": "保留",
  Views: "视图",
  Close: "关闭",
  Loading: "加载中",
  "Previous page": "上一页",
  "Next page": "下一页",
  "Board rule": "看板规则",
  "Save rule": "保存规则",
  "Open thread": "打开话题",
  "Nothing matches": "没有匹配的内容",
};
