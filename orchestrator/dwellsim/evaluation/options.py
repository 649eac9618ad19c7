"""What `evaluate` can be asked for. This imports nothing, so that `--help` is quick."""

MODELS = (
    *("default", "trees", "tdost", "tdost-converged"),
    *("tdost-temporal", "tdost-temporal-converged"),
)
DEFAULT_ENCODER = "sentence-transformers/all-distilroberta-v1"
DATA = (
    *("real", "trivial", "twin", "twin-unfitted", "twin-radius", "generic", "generic-radius"),
    *("vary-nothing", "vary-homes", "vary-homes-days", "vary-homes-days-personas"),
)
BUDGETS = ("none", "one", "5%", "all")
SPLITS = ("stratified", "time")
