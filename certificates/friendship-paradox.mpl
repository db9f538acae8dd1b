# It has no feature. Its family covers only rivals without total.
agg(relu(agg(agg(1)) - 3*agg(1))) > agg(agg(1))
