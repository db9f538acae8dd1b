"""What a stranger might put among a certificate's names."""

HOSTILE = [
    "<script>alert(1)</script>",
    "</script><img src=x onerror=alert(1)>",
    r"\input{secret}",
    "$x$ % `y`",
    "\x1b[2J",
    "z\n  have false : Local (1)",
    "\u202ez",
    "\ud800",
    "1",
    "z + 1",
    "◇P",
    "h₃",
    "",
    "z" * 1000,
]
MISLEADING = ["P", "N", "O", "l", "I0", "u1", "u_1", "p2", "W1", "alpha", "α", "ReLU", "trrelu"]
MISLEADING += ["Total", "agg", "Estar", "T7", "t", "b1", "A4", "_", "\u0420", "Ṕ", "Ｐ", "名前"]
MISLEADING += ["f", "B"]  # A separation's rival and its box.
