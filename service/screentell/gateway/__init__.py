"""One service core, with REST, gRPC and the web page as thin shells over it. It loads no models."""
