# Copy this file, put in your own address, and run: weir cloud create FILE
regions: [eu-central-1, us-east-1, ap-northeast-1] # one for each party
ssh_from: 198.51.100.7
minutes: 120
