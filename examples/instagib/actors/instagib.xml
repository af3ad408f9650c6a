<Patches>
  <!-- No weapon from any mod is in the loadout… -->
  <Patch with="Weapon">
    <Weapon loadout="false"/>
  </Patch>
  <!-- …but the railgun, which is patched later. -->
  <Patch actor="base:weapons/railgun">
    <Weapon loadout="true" cost="0" droppable="false" interval="1.2s"/>
    <Hitscan damage="1000"/>
  </Patch>
  <Patch with="MapEntities">
    <MapEntities without="Pickup"/>
  </Patch>
  <Patch with="Player">
    <Health initial="100"/>
  </Patch>
</Patches>
