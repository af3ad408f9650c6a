<Mod id="base" name="Brushfire" version="1.0.0" api="1" description="The arena game that other mods build on">
  <Action name="fire" key="Mouse1, Ctrl" title="Fire"/>
  <Action name="alt_fire" key="Mouse2" title="Alternate fire"/>
  <Action name="reload" key="R" title="Reload"/>
  <Action name="zoom" key="Mouse3, Z" title="Zoom"/>
  <Action name="use" key="E, Enter" title="Use"/>

  <!-- Specific gravities: water is 1. -->
  <Density name="styrofoam" value="0.01"/>
  <Density name="balsa" value="0.15"/>
  <Density name="pine" value="0.5"/>
  <Density name="oak" value="0.75"/>
  <Density name="ice" value="0.92"/>
  <Density name="water" value="1"/>
  <Density name="rubber" value="1.2"/>
  <Density name="concrete" value="2.4"/>
  <Density name="glass" value="2.6"/>
  <Density name="aluminium" value="2.7"/>
  <Density name="steel" value="7.8"/>
  <Density name="lead" value="11.3"/>
  <Density name="gold" value="19.3"/>
  <Density name="heavy" value="50"/>

  <PhysicsMaterial name="Normal" restitution="0.25" friction="0.5"/>
  <PhysicsMaterial name="Bouncy" restitution="0.95" friction="0.5"/>
  <PhysicsMaterial name="Slippery" restitution="0.25" friction="0"/>
  <PhysicsMaterial name="PlayDough" restitution="0.05" friction="0.9"/>
</Mod>
