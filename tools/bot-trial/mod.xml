<Mod id="bot_trial" name="Bot trial" version="1.0.0" api="1" description="Reports bots that stay in one spot">
  <Requires mod="base"/>
</Mod>
