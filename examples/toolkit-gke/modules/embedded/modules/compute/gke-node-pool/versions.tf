terraform {
  required_version = ">= 1.12.2"

  required_providers {
    google = {
      source  = "hashicorp/google"
      version = ">= 7.2"
    }
    google-beta = {
      source  = "hashicorp/google-beta"
      version = ">= 7.24.0"
    }
  }
}
