version: v2
lint:
  use:
    - STANDARD
  except:
    # Calls return the resource itself, so that a gRPC answer has the same shape as the REST one.
    - RPC_REQUEST_RESPONSE_UNIQUE
    - RPC_REQUEST_STANDARD_NAME
    - RPC_RESPONSE_STANDARD_NAME
breaking:
  use:
    - FILE
