# A metriccheck worker for yardstick. docs/protocol.md describes the protocol.
#
#   micromamba create -n yardstick -c conda-forge r-yardstick r-jsonlite
#   micromamba run -n yardstick metriccheck check --exec "Rscript examples/r/worker.R"

# Reproducers start with this too. Row i stands repeats[i] times.
SETUP <- 'library(yardstick)
rows <- function(values, shape, dtype, repeats) {
  values <- if (grepl("int|bool", dtype)) as.integer(values) else as.double(values)
  index <- rep(seq_len(shape[1]), if (length(repeats)) repeats else 1)
  if (length(shape) == 1) values[index] else matrix(values, ncol = shape[2], byrow = TRUE)[index, , drop = FALSE]
}
labelled <- function(metric, truth, estimate, ...) {
  levels <- if (all(c(truth, estimate) %in% c(0, 1, NaN))) 0:1 else sort(union(truth, estimate))
  metric(factor(truth, levels), factor(estimate, levels), ...)
}
scored <- function(metric, truth, estimate, ...) metric(factor(truth), estimate, ...)'
eval(parse(text = SETUP))

SYNTAX <- list(
  array = 'rows(c({values}), c({shape}), "{dtype}", c({repeats}))', keyword = "{name} = {value}",
  print = 'cat(sprintf("%.17g", {call}), "\\n")', nan = "NaN", inf = "Inf", "-inf" = "-Inf", true = "TRUE", false = "FALSE"
)

subject <- function(metric, name, tasks, through = NULL, fixed = "", options = list()) {
  opening <- if (is.null(through)) paste0(name, "(") else paste0(through, "(", name, ", ")
  list(
    name = name, metric = metric, tasks = I(tasks), options = c(list(sample_weight = "case_weights"), options),
    template = paste0(opening, "{y_true}, {y_pred}", fixed, "{keywords})"), setup = SETUP, syntax = SYNTAX
  )
}

LABELS <- c("binary", "multiclass")
# A score belongs to one class, which yardstick must be told. rsq_vec is left out: it is the squared correlation.
SECOND <- ', event_level = "second"'
SUBJECTS <- list(
  subject("rmse", "rmse_vec", "one output"),
  subject("mae", "mae_vec", "one output"),
  subject("mape", "mape_vec", "one output"),
  subject("smape", "smape_vec", "one output"),
  subject("r2", "rsq_trad_vec", "one output"),
  subject("accuracy", "accuracy_vec", LABELS, "labelled"),
  subject("balanced_accuracy", "bal_accuracy_vec", "binary", "labelled"),
  subject("precision", "precision_vec", "binary", "labelled"),
  subject("recall", "recall_vec", "binary", "labelled"),
  subject("fbeta", "f_meas_vec", "binary", "labelled", options = list(beta = "beta")),
  subject("mcc", "mcc_vec", LABELS, "labelled"),
  subject("cohen_kappa", "kap_vec", LABELS, "labelled"),
  subject("log_loss", "mn_log_loss_vec", "binary", "scored", SECOND),
  subject("roc_auc", "roc_auc_vec", "binary", "scored", SECOND),
  subject("average_precision", "average_precision_vec", "binary", "scored", SECOND)
)

unsupported <- function(message) stop(errorCondition(message, class = "unsupported"))

decode <- function(array, repeats) {
  if (!array$dtype %in% c("float64", "int64", "int32")) unsupported(paste("R has no", array$dtype))
  bytes <- jsonlite::base64_dec(array$data)
  values <- readBin(bytes, if (array$dtype == "float64") "double" else "integer", length(bytes), endian = "little")
  if (array$dtype == "int64") {
    halves <- matrix(values, nrow = 2)
    values <- halves[1, ]
    if (!isTRUE(all(halves[2, ] == -(values < 0)))) unsupported("R has no integers beyond 32 bits")
  }
  rows(values, unlist(array$shape), array$dtype, unlist(repeats))
}

# jsonlite would round to 4 digits, and has no words for NaN and the infinities.
encode <- function(x) {
  if (is.na(x)) "nan" else if (is.finite(x)) structure(sprintf("%.17g", x), class = "json") else tolower(x)
}

# It runs the template itself, so that a reproducer shows what really ran.
evaluate <- function(subject, case) {
  arrays <- lapply(case[intersect(c("y_true", "y_pred", "sample_weight"), names(case))], decode, case$repeats)
  values <- c(arrays, case$options)
  taken <- intersect(names(values), names(subject$options))
  keywords <- paste(sprintf(", %s = %s", unlist(subject$options[taken]), taken), collapse = "")
  source <- gsub("\\{(y_true|y_pred)\\}", "\\1", sub("{keywords}", keywords, subject$template, fixed = TRUE))
  suppressWarnings(eval(str2lang(source), values))
}

outcome <- function(subject, case) {
  tryCatch(
    list(kind = "value", value = encode(evaluate(subject, case))),
    unsupported = function(error) list(kind = "unsupported", message = conditionMessage(error)),
    error = function(error) list(kind = "refusal", message = conditionMessage(error))
  )
}

reply <- function(message) {
  cat(jsonlite::toJSON(message, auto_unbox = TRUE, json_verbatim = TRUE), "\n", sep = "")
  flush(stdout())
}

input <- file("stdin", "r")
while (length(line <- readLines(input, 1))) {
  request <- jsonlite::parse_json(line)
  if (request$op == "open") {
    reply(list(protocol = 1, subjects = SUBJECTS, versions = list(yardstick = format(packageVersion("yardstick")))))
  } else {
    chosen <- Find(function(subject) subject$name == request$subject, SUBJECTS)
    for (case in request$items) reply(outcome(chosen, case))
  }
}
