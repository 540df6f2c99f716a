apiVersion: v2
name: screentell
description: Summarises screens and narrates screen recordings.
version: 0.2.0
appVersion: 0.2.0
kubeVersion: ">=1.30.0-0"
