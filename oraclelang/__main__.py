from oraclelang.frontends.cli import main

raise SystemExit(main())
