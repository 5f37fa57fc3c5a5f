# Trains kohonen on rows in a folder: Rscript kohonen.R FOLDER MODE COLS ROWS EPOCHS [SPLIT]
# With SPLIT, the first so many columns are one layer and the rest another, of three times the weight.
suppressMessages(library(kohonen))
args <- commandArgs(TRUE)
cols <- as.integer(args[3]); rows <- as.integer(args[4])
load <- function(name) readBin(file.path(args[1], name), "double", file.size(file.path(args[1], name)) / 8)
start <- matrix(load("start"), nrow = cols * rows, byrow = TRUE)
data <- matrix(load("rows"), ncol = ncol(start), byrow = TRUE)
split <- if (length(args) > 5) as.integer(args[6]) else 0
layers <- function(m) if (split) list(m[, 1:split], m[, -(1:split)]) else list(m)
set.seed(1)
seconds <- system.time(map <- supersom(
  layers(data), somgrid(cols, rows, "hexagonal", "gaussian"), rlen = as.integer(args[5]),
  mode = args[2], init = layers(start), user.weights = if (split) c(1, 3) else 1,
  dist.fcts = "sumofsquares", normalizeDataLayers = FALSE, keep.data = FALSE,
  radius = c(max(cols, rows) / 2, 0)
))[["elapsed"]]
writeBin(as.vector(t(do.call(cbind, map$codes))), file.path(args[1], "codebook"))
cat(seconds)
