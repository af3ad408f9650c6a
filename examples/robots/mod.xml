<Mod id="robots" name="Robots" version="1.0.0" api="1" description="Everyone is a robot, and the range's dummies dance and wave">
  <Requires mod="base"/>
</Mod>
