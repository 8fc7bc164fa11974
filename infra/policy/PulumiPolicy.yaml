runtime: nodejs
description: What no change to a doorman may loosen
