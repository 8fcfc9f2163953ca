worker: confusion serve
