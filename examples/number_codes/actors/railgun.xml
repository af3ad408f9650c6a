<Actor type="Weapon" resource="actors\railgun.xml">
  <PhysicsComponent>
    <Shape>Trigger</Shape>
    <Density>Infinite</Density>
    <RigidBodyTransform>
      <Scale x="24" y="24" z="24"/>
    </RigidBodyTransform>
  </PhysicsComponent>
  <MeshRenderComponent>
    <Mesh>models/weapons2/railgun/railgun.md3</Mesh>
    <Animator><Animation type="18"/></Animator>
  </MeshRenderComponent>
  <AudioComponent>
    <Sound>sound/misc/am_pkup.wav</Sound>
    <Looping>0</Looping>
  </AudioComponent>
  <WeaponPickup>
    <Weapon type="0" code="3" wait="8000" ammo="6"/>
  </WeaponPickup>
</Actor>
