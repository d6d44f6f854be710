"""What the methods with centres share: costs, passes, starts and the estimator's driver."""
